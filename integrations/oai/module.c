/* OpenAirInterface's two LDPC interfaces. This file only reads its structures: see coding.h. */
#include "PHY/CODING/coding_defs.h"
#include "PHY/CODING/nrLDPC_coding/nrLDPC_coding_interface.h"
#include "PHY/CODING/nrLDPC_defs.h"
#include "oai/coding.h"

/* The structures for encoding and decoding name these members alike. */
#define SEGMENT_OF(block, r)                                                                     \
  {                                                                                              \
    (block)->A, (block)->C, (block)->BG, (block)->Z, (block)->F, (block)->Qm, (block)->rv_index, \
        (block)->tbslbrm, (block)->segments[r].E                                                 \
  }

int32_t LDPCinit(void) { return oai_start() ? 0 : -1; }

int32_t LDPCshutdown(void) {
  oai_stop();
  return 0;
}

int32_t nrLDPC_coding_init(void) { return LDPCinit(); }
int32_t nrLDPC_coding_shutdown(void) { return LDPCshutdown(); }

typedef struct {
  oai_decoding* jobs;
  size_t count;
  time_stats_t* time;
  task_ans_t* done;
} decoding_task;

static void run_decoding(void* argument) {
  const decoding_task* task = argument;
  start_meas(task->time);
  oai_decode(task->jobs, task->count);
  stop_meas(task->time);
  completed_task_ans(task->done);
}

int32_t nrLDPC_coding_decoder(nrLDPC_slot_decoding_parameters_t* slot) {
  nrLDPC_TB_decoding_parameters_t* const end = slot->TBs + slot->nb_TBs;
  size_t count = 0;
  for (nrLDPC_TB_decoding_parameters_t* block = slot->TBs; block != end; ++block) count += block->C;
  if (count == 0) return 0;

  oai_decoding jobs[count];
  decoding_task tasks[count];
  task_ans_t done;
  size_t next = 0;
  for (nrLDPC_TB_decoding_parameters_t* block = slot->TBs; block != end; ++block) {
    for (uint32_t r = 0; r < block->C; ++r, ++next) {
      nrLDPC_segment_decoding_parameters_t* const own = &block->segments[r];
      jobs[next] = (oai_decoding){SEGMENT_OF(block, r),
                                  block->max_ldpc_iterations,
                                  own->llr,
                                  own->d,
                                  own->d_to_be_cleared,
                                  own->c,
                                  false};
      tasks[next] = (decoding_task){&jobs[next], 1, &own->ts_ldpc_decode, &done};
    }
  }

  if (oai_wants_whole_slots()) {
    init_task_ans(&done, 1);
    tasks[0].count = count;
    run_decoding(tasks);
  } else {
    init_task_ans(&done, count);
    for (next = 0; next < count; ++next)
      pushTpool(slot->threadPool, (task_t){.func = run_decoding, .args = &tasks[next]});
  }
  join_task_ans(&done);

  next = 0;
  for (nrLDPC_TB_decoding_parameters_t* block = slot->TBs; block != end; ++block) {
    *block->processedSegments = 0;
    for (uint32_t r = 0; r < block->C; ++r, ++next) {
      block->segments[r].decodeSuccess = jobs[next].ok;
      *block->processedSegments += jobs[next].ok;
    }
  }
  return 0;
}

int32_t nrLDPC_coding_encoder(nrLDPC_slot_encoding_parameters_t* slot) {
  bool ok = true;
  for (nrLDPC_TB_encoding_parameters_t* block = slot->TBs; block != slot->TBs + slot->nb_TBs;
       ++block) {
    memset(block->output, 0, (block->G + 7) / 8);
    size_t first_bit = 0;
    for (uint32_t r = 0; r < block->C; first_bit += block->segments[r++].E) {
      const oai_segment segment = SEGMENT_OF(block, r);
      start_meas(&block->segments[r].ts_ldpc_encode);
      ok &= oai_encode(&segment, block->segments[r].c, block->output, first_bit);
      stop_meas(&block->segments[r].ts_ldpc_encode);
    }
  }
  return ok ? 0 : -1;
}

int32_t LDPCdecoder(t_nrLDPC_dec_params* params, int8_t* llrs, int8_t* output,
                    t_nrLDPC_time_stats* unused, decode_abort_t* abort_flag) {
  (void)unused;
  AssertFatal(params->outMode == nrLDPC_outMode_BIT,
              "this LDPC module returns packed bits alone\n");
  const ldpc_nr_crc crc = !params->check_crc            ? LDPC_NR_NO_CRC
                          : params->crc_type == CRC24_A ? LDPC_NR_CRC24A
                          : params->crc_type == CRC24_B ? LDPC_NR_CRC24B
                                                        : LDPC_NR_CRC16;
  const int iterations = oai_decode_codeword(params->BG, params->Z, params->R, params->Kprime, crc,
                                             params->numMaxIter, llrs, (uint8_t*)output);
  if (iterations >= params->numMaxIter) set_abort(abort_flag, true);
  return iterations;
}

int32_t LDPCencoder(uint8_t** segments, uint8_t* output, encoder_implemparams_t* params) {
  const unsigned left =
      params->n_segments > params->first_seg ? params->n_segments - params->first_seg : 1;
  return oai_encode_codewords(params->BG, params->Zc, segments + params->first_seg,
                              left < 8 ? left : 8, output)
             ? 0
             : -1;
}
