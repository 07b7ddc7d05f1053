# Installs what Sartor needs. Sourced by ./run and .ci/run; every message goes to standard error.

say() { echo "run: $*" >&2; }

conda_tool() { type -P micromamba || type -P mamba || type -P conda; }

# Makes the environment PREFIX from the list FILE, unless it was already made there from that very list.
make_environment() {
  local prefix=$1 file=$2 tool
  local stamp="$prefix"$'\n'"$(<"$file")"
  [[ -f $prefix/.made-from && $(<"$prefix/.made-from") == "$stamp" ]] && return
  tool=$(conda_tool) || { say "$file needs micromamba, mamba or conda"; exit 1; }
  say "installing the packages of $file into $prefix"
  rm -rf "$prefix"
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$tool" env create --quiet --prefix "$prefix" --file "$file" >&2
  echo "$stamp" >"$prefix/.made-from"
}

# Installs whichever of these Debian or Ubuntu packages are missing.
install_packages() {
  type -P apt-get >/dev/null || { say "this needs micromamba, mamba or conda, or else Debian or Ubuntu"; exit 1; }
  local installed missing=() package sudo=()
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package; do
    [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}
