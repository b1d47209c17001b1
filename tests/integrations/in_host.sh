# Usage: in_host.sh oai|ocudu
# Runs a host's own simulator, if OAI_BUILD or OCUDU_BUILD names a build made as integrations/ says.
set -euo pipefail
variable=${1^^}_BUILD
if [[ -z ${!variable:-} ]]; then
  echo "skipped: $variable is not set"
  exit 77
fi
cd "${!variable}"
if [[ $1 == oai ]]; then
  # The stock decoder loses every block here.
  LD_LIBRARY_PATH=.:${LD_LIBRARY_PATH:-} ./nr_ulschsim -R 106 -m 9 -n 100 -s 1.8 -S 1.9 \
    --loader.ldpc.shlibversion _minsum | tee /dev/stderr | grep "PUSCH test OK"
else
  "$(find . -name pxsch_bler_test -type f)" -m 5 -S 10 -R 100 | tee /dev/stderr | grep -E 'BLER=0\.0+[^0-9]'
fi
