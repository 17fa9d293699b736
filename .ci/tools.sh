# Puts the programs of environment.yml on the PATH, installing them from conda-forge unless they are there already.
command -v micromamba >/dev/null || {
  echo 'The interop suite needs micromamba: https://mamba.readthedocs.io' >&2
  exit 1
}
tools="${XDG_CACHE_HOME:-$HOME/.cache}/stridescope/tools-$(cksum <.ci/environment.yml | cut -d' ' -f1)"
if [ ! -e "$tools/.complete" ]; then
  rm -rf "$tools"
  micromamba create --yes --quiet --prefix "$tools" --file .ci/environment.yml
  touch "$tools/.complete"
fi
export PATH="$tools/bin:$PATH"
