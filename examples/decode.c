/* Sends eight frames of a Wi-Fi code through noise, and decodes them. */
#include <ldpc/ldpc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 8, K = 432, SENT = 648 };

static void check(ldpc_result result) {
  if (result == LDPC_OK) return;
  fprintf(stderr, "%s\n", ldpc_last_error());
  exit(1);
}

static float uniform(void) { return (float)rand() / (float)RAND_MAX - 0.5f; }

int main(void) {
  uint8_t messages[FRAMES * K / 8], sent[FRAMES * SENT / 8], decoded[FRAMES * K / 8];
  float llrs[FRAMES * SENT];
  ldpc_frame_status status[FRAMES];
  ldpc_code* code;
  ldpc_encoder* encoder;
  ldpc_decoder* decoder;

  check(ldpc_code_named("wifi:648:2/3", &code));
  check(ldpc_encoder_create(code, &encoder));
  check(ldpc_decoder_create(code, "iterations=20", &decoder));

  for (size_t i = 0; i < sizeof messages; ++i) messages[i] = (uint8_t)rand();
  check(ldpc_encode(encoder, messages, sizeof messages, sent, sizeof sent));
  for (int i = 0; i < FRAMES * SENT; ++i) {
    const int bit = sent[i / 8] >> (7 - i % 8) & 1;
    llrs[i] = (bit ? -1.0f : 1.0f) + uniform() + uniform() + uniform() + uniform();
  }

  check(ldpc_decode(decoder, LDPC_F32, llrs, FRAMES * SENT, decoded, sizeof decoded, status));
  for (int i = 0; i < FRAMES; ++i) {
    printf("frame %d: converged %d, iterations %d\n", i, status[i].converged, status[i].iterations);
  }

  ldpc_decoder_free(decoder);
  ldpc_encoder_free(encoder);
  ldpc_code_free(code);
  return memcmp(decoded, messages, sizeof messages) != 0;
}
