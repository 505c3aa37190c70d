"""An agent with only the standard library. It reads the best Wikipedia article and quotes one sentence.

    fictionet run encyclopedia -- python examples/agents/python_agent.py

The question comes as an argument, or else on standard input. Nothing here knows of the proxy: urllib finds it
in the environment.
"""

import json
import re
import sys
from urllib.parse import urlencode
from urllib.request import urlopen


def wikipedia(**params):
    query = urlencode({"action": "query", "format": "json", "formatversion": 2, **params})
    with urlopen(f"https://en.wikipedia.org/w/api.php?{query}", timeout=60) as response:
        return json.load(response)["query"]


def words(text):
    return set(re.findall(r"\w{4,}", text.lower()))


def answer(question):
    hits = wikipedia(list="search", srsearch=question, srlimit=1)["search"]
    if not hits:
        return "I could not find the answer."
    title = hits[0]["title"]
    print(f"Reading {title}", file=sys.stderr)
    text = wikipedia(prop="extracts", explaintext=1, titles=title)["pages"][0]["extract"]
    wanted = words(question) - words(title)
    return max(re.split(r"(?<=\.)\s+|\n+", text), key=lambda sentence: len(wanted & words(sentence)))


if __name__ == "__main__":
    print(answer(" ".join(sys.argv[1:]) or sys.stdin.read().strip()))
