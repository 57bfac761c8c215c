"""What every pickle shares: a name that will last, and the version of its format."""

import contextlib
from types import MemberDescriptorType
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

T = TypeVar("T")


def public(thing: T) -> T:
    """Name a class or a function `senet.X` in pickles and tracebacks, wherever it is defined."""
    thing.__module__ = "senet"
    return thing


def check_saved(saved: object, what: str, newest: int) -> None:
    """Refuse a pickled state that is no tuple beginning with a version up to `newest`."""
    if not (isinstance(saved, tuple) and saved and type(saved[0]) is int and saved[0] >= 1):
        raise ValueError(f"this pickled {what} is damaged")
    if saved[0] > newest:
        raise ValueError(f"this {what} was pickled by a newer release of senet: upgrade to read it")


def set_attributes(instance: object, state: Any) -> None:
    """Put back what `object.__getstate__` gave for a subclass of one of the C types."""
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    for name, value in {**(attributes or {}), **slots}.items():
        object.__setattr__(instance, name, value)


def get_attributes(instance: object) -> dict[str, Any]:
    """Those in the instance's `__dict__`, and in the `__slots__` of any subclass."""
    state: Any = getattr(instance, "__dict__", {})
    slots = {}
    for cls in type(instance).__mro__:
        for name, member in vars(cls).items() if "__slots__" in vars(cls) else ():
            if isinstance(member, MemberDescriptorType):
                with contextlib.suppress(AttributeError):
                    slots[name] = member.__get__(instance)
    return {**state, **slots}


def subclass_state(instance: object, base: type) -> tuple[None, dict[str, Any]] | None:
    """The third item of a `__reduce__` that itself restores the attributes that `base` declares."""
    attributes = get_attributes(instance)
    added = {name: attributes[name] for name in attributes if name not in base.__annotations__}
    return (None, added) if added else None


class Saved:
    """A base for public classes. Their annotated attributes, private too, are a stored format."""

    _VERSION: ClassVar[int] = 1

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        return self._VERSION, get_attributes(self)

    def __setstate__(self, saved: tuple[int, dict[str, Any]]) -> None:
        check_saved(saved, type(self).__name__, self._VERSION)
        for name, value in saved[1].items():
            if isinstance(slot := getattr(type(self), name, None), MemberDescriptorType):
                slot.__set__(self, value)
            else:
                vars(self)[name] = value

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            ours = (base for base in type(self).__mro__ if base.__module__.split(".")[0] == "senet")
            if any(name in base.__annotations__ for base in ours):
                raise ValueError(
                    f"this {type(self).__name__} is not initialised: its __init__ never ran"
                    " (a subclass must call super().__init__)"
                )
            return object.__getattribute__(self, name)
