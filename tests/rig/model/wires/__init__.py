"""One module for each vendor's wire format, found by being here. Each has:

handles(path) -> bool                    is this its endpoint? (the path has no query)
read(path, body) -> Request
reply(request, steps) -> (type, text)    the content type and body, for a list of Say and Call
error(fail) -> dict                      the JSON body of a failure
"""

import importlib
import pkgutil

INPUT_TOKENS, OUTPUT_TOKENS = 1000, 50  # what every reply says that it used


def wire_for(path):
    modules = (
        importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    )
    return next((module for module in modules if module.handles(path)), None)
