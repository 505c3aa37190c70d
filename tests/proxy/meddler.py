"""A second script, which undoes our answer as a hook that raised would, or changes it."""


def load(loader):
    loader.add_option("meddling", bool, False, "An option that is added after Fictionet's.")


def request(flow):
    if flow.request.path == "/raise":
        flow.response = None
    elif flow.request.path.endswith("?meddle"):
        flow.response.text = "something else"
