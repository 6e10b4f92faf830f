"""Variables and environments that refuse to change."""

from __future__ import annotations

from typing import Any

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.drafts import Draft
from rlite.values import Environment


class _GuardedFrame(dict[str, Any]):
    """The variables of an environment that has a lock. Others stay plain, and fast, dicts."""

    def __init__(self, variables: dict[str, Any]) -> None:
        super().__init__(variables)
        self.is_sealed = False
        self.locked: set[str] = set()

    def __setitem__(self, name: str, value: object) -> None:
        if name in self.locked:
            raise RError(f"cannot change value of locked binding for '{name}'")
        if self.is_sealed and name not in self:
            raise RError("cannot add bindings to a locked environment", f"It has no '{name}'.")
        super().__setitem__(name, value)

    def __delitem__(self, name: str) -> None:
        if self.is_sealed:
            raise RError("cannot remove bindings from a locked environment")
        self.locked.discard(name)
        super().__delitem__(name)


def _guarded(env: Environment) -> _GuardedFrame:
    if not isinstance(env.frame, _GuardedFrame):
        env.frame = _GuardedFrame(env.frame)
    return env.frame


def _locked_names(env: Environment, name: str) -> set[str]:
    if name not in env:
        raise RError(f'no binding for "{name}"')
    return _guarded(env).locked


@builtin("lockBinding", visible=False)
def lock_binding(sym: str, env: Environment) -> None:
    """Make it an error to change a variable.

    > alpha <- 0.05
    > lockBinding("alpha", environment())
    """
    locked = _locked_names(env, sym)
    if sym not in locked and isinstance(env.frame[sym], Draft):
        # A vector that is being filled in place would otherwise go on changing.
        env.frame[sym] = env.get(sym)
    locked.add(sym)


@builtin("unlockBinding", visible=False)
def unlock_binding(sym: str, env: Environment) -> None:
    """Let a locked variable change again.

    > alpha <- 0.05
    > unlockBinding("alpha", environment())
    """
    _locked_names(env, sym).discard(sym)


@builtin("bindingIsLocked")
def binding_is_locked(sym: str, env: Environment) -> bool:
    """Whether a variable is locked.

    > alpha <- 0.05
    > bindingIsLocked("alpha", environment())
    """
    return sym in _locked_names(env, sym)


@builtin("lockEnvironment", visible=False)
def lock_environment(env: Environment, bindings: bool = False) -> None:
    """Make it an error to add or remove variables, and with `bindings` to change them.

    > lockEnvironment(new.env())
    """
    _guarded(env).is_sealed = True
    for name in list(env.frame) if bindings else ():
        lock_binding(name, env)


@builtin("environmentIsLocked")
def environment_is_locked(env: Environment) -> bool:
    """Whether an environment is locked.

    > environmentIsLocked(globalenv())
    """
    return isinstance(env.frame, _GuardedFrame) and env.frame.is_sealed
