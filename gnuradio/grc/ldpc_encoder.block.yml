# SPDX-License-Identifier: GPL-3.0-or-later
id: ldpc_encoder
label: LDPC Frame Encoder
category: '[LDPC]'
flags: [python]

parameters:
- id: code
  label: Code or matrix file
  dtype: string
  default: wifi:1944:1/2

inputs:
- domain: stream
  dtype: byte

outputs:
- domain: stream
  dtype: byte

templates:
  imports: from gnuradio import ldpc
  make: ldpc.encoder(${code})

documentation: |-
  Turns each k message bits into the bits to send. Both are one bit a byte.
  The command `ldpc codes` lists the names.

file_format: 1
