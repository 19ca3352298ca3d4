"""A chat model that runs in this process, on mistralrs."""

import asyncio
import json
import os
import re
from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from afterwit.core.errors import MissingExtraError, first_line
from afterwit.downloads import model_folder
from afterwit.models import grammar, local_tools
from afterwit.models.engine import Engine
from afterwit.models.errors import ConfigurationError, TooLargeError, UnusableReplyError
from afterwit.models.protocol import Reply, Request, Tokens

FILES = ("*.safetensors", "*config.json", "tokenizer*")
OPTIONAL_FILES = ("*.safetensors.index.json", "chat_template.*", "special_tokens_map.json")
SMALL_BYTES = 2 * 10**9  # a billion 16-bit parameters
TOP_TOKENS = 20
_END = re.compile(r"</s>|<\|?(endoftext|end_of_text|im_end|eot_id|end|end_of_turn|eos)\|?>")

_engine = Engine()


class LocalModel:
    """`name` is a Hugging Face repository or a folder with safetensors weights. It loads on the first call."""

    paid = False
    constrains = True
    concurrency = 1

    def __init__(self, name: str, *, temperature: float | None = None, max_tokens: int | None = None) -> None:
        if find_spec("mistralrs") is None:
            raise MissingExtraError("A local model", "local")
        os.environ.setdefault("RUST_LOG", "off")  # read on import; its log goes to stdout, which is the user's
        self.name = f"local:{name}"
        self._source = name
        self._temperature = temperature or 0.0
        self._max_tokens = max_tokens

    @cached_property
    def small(self) -> bool:
        return sum(file.stat().st_size for file in self._folder.glob("*.safetensors")) < SMALL_BYTES

    def price(self, tokens: Tokens) -> float:
        return 0.0

    def output_cap(self, request: Request) -> int:
        return self._max_tokens or request.max_tokens

    async def complete(self, request: Request) -> Reply:
        if request.tools:
            return local_tools.with_tools(await self.complete(local_tools.without_tools(request)), request)
        return await asyncio.to_thread(self._complete, request)

    async def aclose(self) -> None:
        """The weights stay loaded, for the next run in this process."""

    @cached_property
    def _folder(self) -> Path:
        return model_folder(self._source, FILES, OPTIONAL_FILES)

    @cached_property
    def _ends(self) -> list[str]:
        """A finished grammar forces an end marker, which may not be the one that the engine stops at by itself."""
        try:
            added = json.loads((self._folder / "tokenizer.json").read_bytes()).get("added_tokens", ())
        except (OSError, ValueError) as error:
            raise ConfigurationError(f"The model in {self._folder} could not be loaded: {first_line(error)}") from error
        return [token["content"] for token in added if token["special"] and _END.fullmatch(token["content"])]

    def _complete(self, request: Request) -> Reply:
        try:
            response = _engine.send(self._folder, self._translate(request))
        except ValueError as error:
            if "sequence length is greater" in str(error):
                raise TooLargeError(f"The prompt is longer than {self.name} can read.") from error
            raise ConfigurationError(f"{self.name} could not answer: {first_line(error)}") from error
        choice = response.choices[0]
        tokens = Tokens(input=response.usage.prompt_tokens, output=response.usage.completion_tokens)
        text = (choice.message.content or "").strip()
        if choice.finish_reason == "length":
            raise UnusableReplyError(f"The reply of {self.name} was cut off.", tokens=tokens, cut_off=True)
        if not text:
            raise UnusableReplyError(f"The reply of {self.name} was empty.", tokens=tokens)
        odds = grammar.odds(request.choices, _path(choice.logprobs.content, self._ends)) if request.choices else {}
        return Reply(text, tokens, odds=odds)

    def _translate(self, request: Request) -> Any:
        from mistralrs import ChatCompletionRequest

        turns = [{"role": message.role, "content": message.content} for message in request.messages]
        constraint: dict[str, Any] = {}
        if request.choices:
            constraint = {"grammar_type": "regex", "grammar": grammar.one_of(request.choices)}
            constraint |= {"logprobs": True, "top_logprobs": TOP_TOKENS}
        elif request.schema:
            # Left free to indent, a small model can fill its whole reply with white space.
            compact = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
            schema = {**request.schema, "x-guidance": compact}
            constraint = {"grammar_type": "json_schema", "grammar": json.dumps(schema)}
        return ChatCompletionRequest(
            model="default",
            messages=[{"role": "system", "content": request.system}, *turns],
            max_tokens=self.output_cap(request),
            temperature=self._temperature,
            enable_thinking=False,
            stop_seqs=self._ends,
            **constraint,
        )


def _path(decoded: list[Any], ends: Sequence[str]) -> list[grammar.Step]:
    def spelled(token: str | None) -> str:
        return "" if token in ends else token or "\0"

    return [
        grammar.Step(
            spelled(step.token),
            {spelled(top.bytes): top.logprob for top in step.top_logprobs} | {spelled(step.token): step.logprob},
        )
        for step in decoded
    ]
