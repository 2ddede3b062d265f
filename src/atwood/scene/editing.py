"""Adds to and removes from a document."""

from atwood.base.errors import InputError
from atwood.base.text import plain_name
from atwood.kinds.body import Body
from atwood.kinds.element import Element
from atwood.kinds.presets import preset_named
from atwood.lusine.front import names_in
from atwood.scene.document import Document
from atwood.scene.limits import MOST_MEMBERS, check_count
from atwood.scene.lookups import MOST_TABLES, Lookup
from atwood.scene.names import check_name
from atwood.scene.variables import MOST_VARIABLES, Variable
from atwood.schema.fields import shown
from atwood.schema.problems import FieldError, choices


def copied(document: Document) -> Document:
    """A copy to edit. The bodies and elements themselves are immutable, and so are shared."""
    copy = document.model_copy()
    vars(copy).update(bodies=dict(document.bodies), elements=dict(document.elements))
    if state := document.state:
        vars(copy)["state"] = state.model_copy(update={"bodies": dict(state.bodies), "elements": dict(state.elements)})
    return copy


def add_item(document: Document, name: str, item: Body | Element) -> None:
    if not isinstance(item, Body | Element):
        raise InputError(f"{shown(item)} cannot be added; give a Body, or an element such as Pin or Spring")
    group = "bodies" if isinstance(item, Body) else "elements"
    name = plain_name(name)
    check_name(document, group, name)
    check_count(group, len(getattr(document, group)) + 1, MOST_MEMBERS)
    if name in getattr(document, group):
        raise FieldError((group, name), "this name is taken; choose another, or remove that one first")
    getattr(document, group)[name] = item
    document.model_fields_set.add(group)


def add_named(document: Document, name: str, item: Variable | Lookup) -> None:
    group, most = ("variables", MOST_VARIABLES) if isinstance(item, Variable) else ("tables", MOST_TABLES)
    check_name(document, group, name := plain_name(name))
    check_count(group, len(getattr(document, group)) + 1, most)
    if name in getattr(document, group):
        raise FieldError((group, name), "this name is taken; choose another")
    vars(document)[group] = getattr(document, group) | {name: item}
    document.model_fields_set.add(group)


def drop_pairs(document: Document, gone: list[str]) -> None:
    """Those that will be about nothing, once these bodies and elements have gone."""
    lost = {*gone, *(document.bodies[name].group or name for name in gone if name in document.bodies)}
    lost -= {body.group for name, body in document.bodies.items() if name not in gone} | document.materials.keys()
    lost = {name for name in lost if not preset_named(name)}
    vars(document)["pairs"] = tuple(pair for pair in document.pairs if not lost & {pair.a, pair.b})


def read_by(text: str) -> list[str]:
    """The names in a measure. It may itself be one that expressions cannot spell."""
    return [text.strip(), *names_in(text)]


def remove_item(document: Document, name: str) -> list[str]:
    name = plain_name(name)
    if not isinstance(name, str) or (name not in document.bodies and name not in document.elements):
        known = [*document.bodies, *document.elements]
        raise InputError(f"there is no body or element {shown(name)}; {choices(str(name), known)}")
    gone, state = [name], document.state
    for lost in gone:  # which grows, as a rope takes with it what is tied to it
        for other, element in document.elements.items():
            if other not in gone and lost in element.bodies().values():
                if left := element.without(lost):
                    document.elements[other] = left
                else:
                    gone.append(other)
    if document.pairs:
        drop_pairs(document, gone)
    if document.start:
        kept = (text for text in document.start if {each.rpartition(".")[0] for each in read_by(text)}.isdisjoint(gone))
        vars(document)["start"] = {text: document.start[text] for text in kept}
    for holder in (document, state) if state else (document,):
        holder.bodies.pop(name, None)
        for each in gone:
            holder.elements.pop(each, None)
    for other, saved in state.elements.items() if state else ():
        route = [bend for bend in saved.route if bend.body.partition("[")[0] not in gone and bend.body not in gone]
        if state and route != saved.route:
            state.elements[other] = saved.model_copy(update={"route": route, "pieces": []})
    return gone
