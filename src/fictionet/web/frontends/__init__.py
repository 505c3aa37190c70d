"""One module for each service. A module that defines FRONT_END is registered by being here."""
