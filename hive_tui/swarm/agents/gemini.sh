# Run as `sh gemini.sh HOME PROGRAM...`. HOME has hive's extension and policy. All else in it becomes a link
# to the user's own, since Gemini CLI takes hooks and MCP servers from its home alone.
mirror=$1
shift
own=${HIVE_GEMINI_HOME:-${GEMINI_CLI_HOME:-$HOME}}

link() {
    [ ! -e "$own/$1" ] || [ -e "$mirror/$1" ] || ln -s "$own/$1" "$mirror/$1"
}

link .env
link .agents
for folder in .gemini .gemini/extensions .gemini/policies; do
    for entry in "$own/$folder"/* "$own/$folder"/.[!.]*; do
        link "$folder/${entry##*/}"
    done
done

export HIVE_GEMINI_HOME="$own" GEMINI_CLI_HOME="$mirror"
# This file is saved by a rename, which would replace a link.
export GEMINI_CLI_TRUSTED_FOLDERS_PATH="${GEMINI_CLI_TRUSTED_FOLDERS_PATH:-$own/.gemini/trustedFolders.json}"
# Gemini CLI hides variables named like secrets from hooks and servers, unless they have its prefix.
export GEMINI_CLI_HIVE_TOKEN="$HIVE_TOKEN"
exec "$@"
