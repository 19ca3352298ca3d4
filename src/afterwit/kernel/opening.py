"""A kernel from whatever a user has: a kernel, some functions, or a module of either."""

import os
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any, cast

from afterwit.kernel.kernel import ACTKernel
from afterwit.kernel.loading import Source, find_tools, load_module

Functions = Iterable[Callable[..., Any]]
Tools = ACTKernel | Source | Functions


def open_kernel(tools: Tools) -> ACTKernel:
    """A module's own kernel, if it has one, comes with its routes, quotas and middleware."""
    if isinstance(tools, ACTKernel):
        return tools
    if isinstance(tools, str | os.PathLike):
        return open_kernel(load_module(tools))
    if isinstance(tools, ModuleType):
        for value in vars(tools).values():
            if isinstance(value, ACTKernel) and value.tools:
                return value
        return open_kernel(find_tools(tools))
    kernel = ACTKernel()
    for function in cast(Functions, tools):
        kernel.register(function)
    return kernel
