# SPDX-License-Identifier: GPL-3.0-or-later
"""Usage: dvbs2_transmitter.py STREAM.ts CARRIER.cf32

Sends a transport stream through gr-dtv as 8PSK 3/4 with pilots, and adds noise at 10 dB.
"""

import sys

from gnuradio import analog, blocks, dtv, gr


def main(stream: str, carrier: str) -> None:
    code = dtv.STANDARD_DVBS2, dtv.FECFRAME_NORMAL, dtv.C3_4
    mode = dtv.FECFRAME_NORMAL, dtv.C3_4, dtv.MOD_8PSK
    graph, channel = gr.top_block(), blocks.add_cc()
    graph.connect(
        blocks.file_source(1, stream),
        dtv.dvb_bbheader_bb(*code, dtv.RO_0_20, dtv.INPUTMODE_NORMAL, dtv.INBAND_OFF, 168, 4000000),
        dtv.dvb_bbscrambler_bb(*code),
        dtv.dvb_bch_bb(*code),
        dtv.dvb_ldpc_bb(*code, dtv.MOD_8PSK),
        dtv.dvbs2_interleaver_bb(*mode),
        dtv.dvbs2_modulator_bc(*mode, dtv.INTERPOLATION_OFF),
        dtv.dvbs2_physical_cc(*mode, dtv.PILOTS_ON, 0),
        blocks.keep_m_in_n(gr.sizeof_gr_complex, 1, 2, 0),
        channel,
        blocks.file_sink(gr.sizeof_gr_complex, carrier),
    )
    graph.connect(analog.noise_source_c(analog.GR_GAUSSIAN, 10 ** (-10 / 20)), (channel, 1))
    graph.run()


if __name__ == "__main__":
    main(*sys.argv[1:])
