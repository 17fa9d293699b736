# Installs Debian's Firefox unless there is one already.
if ! command -v "${FIREFOX_PATH:-firefox-esr}" >/dev/null && ! command -v firefox >/dev/null; then
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get update
  $as_root apt-get install --yes --no-install-recommends firefox-esr
fi
