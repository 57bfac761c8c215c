"""All that the C extension takes from Python, by name. Each is imported when it is first used."""

import importlib

HOOKS = {
    "__newobj__": "copyreg:__newobj__",
    "bool_": "numpy:bool_",
    "dtype": "numpy:dtype",
    "empty": "numpy:empty",
    "ndarray": "numpy:ndarray",
    "IllegalMoveError": "senet._base.errors:IllegalMoveError",
    "MoveTypeError": "senet._base.errors:MoveTypeError",
    "brief": "senet._base.errors:brief",
    "check_saved": "senet._base.pickling:check_saved",
    "set_attributes": "senet._base.pickling:set_attributes",
    "other_seed": "senet._base.setup:other_seed",
    "SIDES": "senet._base.side:SIDES",
    "from_record": "senet._records.record:from_record",
    "load_game": "senet._records.record:load",
    "record_error": "senet._records.record:record_error",
    "save_game": "senet._records.record:save",
    "as_actions": "senet._play.arrays:as_actions",
    "as_where": "senet._play.arrays:as_where",
    "output": "senet._play.arrays:output",
    "call_evaluator": "senet._play.arrays:call_evaluator",
    "blame_opponent": "senet._play.batch:blame",
    "choose_for_batch": "senet._play.batch:choose",
    "name_lane": "senet._play.batch:name_lane",
    "note_lane": "senet._play.batch:note_lane",
    "Policy": "senet._play.bots:Policy",
    "RemoteBot": "senet._play.bots:RemoteBot",
    "call_policy": "senet._play.bots:call_policy",
    "describe_agent": "senet._play.bots:describe_agent",
    "load_shipped": "senet._networks.network:load_shipped",
    "generalist_network": "senet._networks.network:generalist_network",
    "learned_evaluator": "senet._exact.expert:learned_evaluator",
    "draw_board": "senet.svg:board",
    "agent_action_values": "senet._judging.values:action_values",
    "agent_values": "senet._judging.values:values",
    "replay": "senet._web.replay:replay",
}


def __getattr__(name: str) -> object:
    if name not in HOOKS:
        raise AttributeError(f"there is no hook named {name!r}")
    module, _, attribute = HOOKS[name].partition(":")
    return globals().setdefault(name, getattr(importlib.import_module(module), attribute))
