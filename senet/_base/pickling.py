"""What every pickle shares: a name that will last, and the version of its format."""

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


class Saved:
    """A base for public classes. Their annotated attributes, private too, are a stored format."""

    _VERSION: ClassVar[int] = 1

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        return self._VERSION, dict(vars(self))

    def __setstate__(self, saved: tuple[int, dict[str, Any]]) -> None:
        check_saved(saved, type(self).__name__, self._VERSION)
        vars(self).update(saved[1])

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            ours = (base for base in type(self).__mro__ if base.__module__.split(".")[0] == "senet")
            if any(name in base.__annotations__ for base in ours):
                raise ValueError(
                    f"this {type(self).__name__} is not initialised: its __init__ never ran"
                    " (a subclass must call super().__init__)"
                )
            return object.__getattribute__(self, name)
