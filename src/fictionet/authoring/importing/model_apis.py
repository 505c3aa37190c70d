"""Recognise an agent's calls to its model. They hold prompts and keys, and are no part of the web."""

import re

from fictionet.messages import Request

_HOSTS = re.compile(
    r"api\.(?:anthropic\.com|openai\.com|mistral\.ai|cohere\.(?:com|ai)|groq\.com|together\.(?:xyz|ai)|x\.ai"
    r"|deepseek\.com|fireworks\.ai|perplexity\.ai|cerebras\.ai|deepinfra\.com|replicate\.com|voyageai\.com"
    r"|smith\.langchain\.com)"
    r"|(?:generativelanguage|(?:[\w-]+-)?aiplatform)\.googleapis\.com"
    r"|[\w.-]+\.(?:openai|inference\.ai|services\.ai)\.azure\.com"
    r"|bedrock(?:-agent)?-runtime[\w.-]*\.amazonaws\.com"
    r"|(?:api-inference|router)\.huggingface\.co"
)
# Gateways and local servers copy these routes onto any host.
_SURE_ROUTES = re.compile(r"/chat/completions/?$|:(?:stream)?generateContent$", re.IGNORECASE)
_LIKELY_ROUTES = re.compile(
    r"/(?:messages(?:/count_tokens)?|responses|completions?|embeddings|api/(?:chat|generate|embed))/?$"
)


def is_model_call(request: Request) -> bool:
    if _HOSTS.fullmatch(request.host):
        return True
    if request.method != "POST":
        return False
    names_model = re.search(rb'"model"\s*:', request.body) is not None
    return bool(_SURE_ROUTES.search(request.path) or (names_model and _LIKELY_ROUTES.search(request.path)))
