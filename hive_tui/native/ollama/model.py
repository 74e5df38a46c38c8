"""The model behind the ling. Every way in which Ollama can fail is named here, with its fix."""

import contextlib
import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import httpx
import ollama
from pydantic import ValidationError

from hive_tui.core.text import one_line
from hive_tui.link.errors import HiveError
from hive_tui.link.wire import Json


class Malformed(HiveError):
    """The model wrote a tool call that could not be read."""


@dataclass
class Reply:
    text: str = ""
    calls: list[Json] = field(default_factory=list)
    tokens_in: int = 0
    tokens_out: int = 0
    is_cut: bool = False


class Model:
    def __init__(self, name: str | None, most_context: int) -> None:
        self._client = ollama.Client()
        self.name = name or ""
        with self._explained():
            self.name = name or self._newest_with_tools()
            shown = self._client.show(self.name)
        if "tools" not in (shown.capabilities or ()):
            raise HiveError(f"The model {self.name} cannot call tools; use one that can, such as `qwen3`.")
        lengths = [value for key, value in (shown.modelinfo or {}).items() if key.endswith(".context_length")]
        self.context = min([most_context, *map(int, lengths)])
        self.longest_reply = self.context // 4

    def reply(self, messages: list[Json], tools: list[Json], show: Callable[[str, str], object]) -> Reply:
        """`show` is given thoughts and words as they come, each with its style."""
        reply = Reply()
        options = {"num_ctx": self.context, "num_predict": self.longest_reply}
        with self._explained():
            for part in self._client.chat(self.name, messages, tools=tools, stream=True, options=options):
                show(part.message.thinking or "", "dim italic")
                show(part.message.content or "", "none")
                reply.text += part.message.content or ""
                reply.calls += [call.model_dump(exclude_none=True) for call in part.message.tool_calls or ()]
                reply.tokens_in, reply.tokens_out = part.prompt_eval_count or 0, part.eval_count or 0
                if part.done:
                    reply.is_cut = part.done_reason == "length"
                    return reply
        raise HiveError("Ollama's reply broke off; see its log for the cause, and send the prompt again.")

    def _newest_with_tools(self) -> str:
        for listed in self._client.list().models:
            if listed.model and "tools" in (self._client.show(listed.model).capabilities or ()):
                return listed.model
        raise HiveError("Ollama has no model that can call tools; get one, such as with `ollama pull qwen3`.")

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (ConnectionError, httpx.TransportError):
            where = os.environ.get("OLLAMA_HOST", "its usual port")
            raise HiveError(f"Ollama does not answer at {where}; start it with `ollama serve`.") from None
        except json.JSONDecodeError:
            raise HiveError("The reply is not Ollama's; check that OLLAMA_HOST names its server.") from None
        except ValidationError:
            raise Malformed("its arguments were not a JSON object") from None
        except ollama.ResponseError as error:
            if error.status_code == 404:
                raise HiveError(
                    f"Ollama has no model {self.name}; get it with `ollama pull {self.name}`."
                ) from None
            if "pars" in error.error.lower() or "tool call" in error.error.lower():
                raise Malformed(one_line(error.error, 300)) from None
            raise HiveError(f"Ollama failed: {one_line(error.error, 300)}") from None
