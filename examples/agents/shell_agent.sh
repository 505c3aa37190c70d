#!/bin/sh
# An agent that answers with the first search result's snippet. It needs curl and sed.
#
#     fictionet run encyclopedia -- examples/agents/shell_agent.sh "{question}"
set -eu

results=$(curl --silent --show-error --fail --get --data-urlencode "q=$1" "https://www.bing.com/search?format=rss")
printf '%s\n' "$results" | tr '\n<' ' \n' | sed -n '/^item>/,$ s/^description>//p' | sed -n 1p
