"""Finding the reviews in JSON that wraps them: in lists inside it, or as a data frame."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

from revsent.errors import RevsentError, listed, option, quoted
from revsent.io.read.names import (
    LabelRank,
    is_column_name,
    is_reply_name,
    is_text_name,
    label_rank,
    marks_text,
    text_rank,
    words_of,
)
from revsent.options import Reading
from revsent.texts import tidy

Object = dict[str, Any]
Lists = dict[str, list[Any]]  # by path, the items of one such list


def frame_rows(document: Object) -> list[Any] | None:
    """The rows of a data frame that was written as one object, in any of pandas' layouts."""
    values = list(document.values())
    names, data = document.get("columns"), document.get("data")
    if type(names) is list and type(data) is list and all(type(row) is list for row in data):
        return [dict(zip(map(str, names), row, strict=False)) for row in data]
    if not values:
        return None
    if all(type(value) is list and value and not _is_table(value) for value in values):
        if len(set(map(len, values))) > 1:
            return None
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if not all(type(value) is dict and value for value in values):
        return None
    if len(values) > 1 and all(map(_text_key, values)):  # reviews by their ids
        return values
    if any(_is_table(inner) for value in values for inner in value.values()):
        return None
    if all(map(str.isdigit, document)):
        return values
    if all(map(str.isdigit, values[0])):
        rows = dict.fromkeys(row for column in values for row in column)
        return [{name: column.get(row) for name, column in document.items()} for row in rows]
    return None


def _is_table(value: Any) -> bool:
    return type(value) is list and any(type(item) is dict for item in value)


def _text_key(record: Any) -> str | None:
    """The key of the record's own review, which may be in an object inside it."""
    for key, value in record.items() if type(record) is dict else ():
        if type(value) is str and marks_text(key):
            return str(key)
        inner = _text_key(value)
        if inner:
            return f"{key}.{inner}"
    return None


def _is_rated(record: Object) -> bool:
    ranks = (label_rank(key) for key, value in record.items() if value is not None)
    return any(rank and rank[0] <= LabelRank.RATING for rank in ranks)


def _holds_reviews(key: str, items: list[Any]) -> bool:
    if is_reply_name(key):
        return False
    are_many = key.endswith("s") or _is_table(items)  # strings under "text" are one review's words
    return any(map(_text_key, items[:20])) or (is_text_name(key) and are_many)


def _prose_key(item: Any) -> str | None:
    """Where no name helps: the key of a value that is several words long."""
    cells = item if type(item) is list else [item]
    for key, value in item.items() if type(item) is dict else zip(repeat("cell"), cells):
        is_prose = type(value) is str and len(value.split()) > 3 and text_rank(key) is not None
        is_wrapped = type(value) is dict and is_text_name(key)  # as in content.label
        if is_prose or is_wrapped:
            return str(key)
    return None


def lists_in(record: Object, prefix: str = "") -> Iterator[tuple[str, Object, list[Any]]]:
    """Each list's path, the object that has it, and its items, down to the lists of reviews."""
    for key, value in record.items():
        if type(value) is dict:
            rows = frame_rows(value) if any(map(is_column_name, value)) else None
            if rows:
                yield prefix + key, record, rows
            else:
                yield from lists_in(value, f"{prefix}{key}.")
        elif type(value) is list and value:
            yield prefix + key, record, value
            if _is_table(value) and not any(map(_text_key, value[:20])):
                for item in value:
                    if type(item) is dict:
                        yield from lists_in(item, f"{prefix}{key}.")


def _last_key(path: str) -> str:
    return path.rpartition(".")[2]


def _outer_paths(paths: Iterable[str]) -> set[str]:
    return {path[:end] for path in paths for end, char in enumerate(path) if char == "."}


def review_lists(records: list[Object]) -> Lists:
    """Those whose names say that they hold reviews. Of two nested ones, the inner."""
    found = {
        path: items
        for record in records
        for path, _, items in lists_in(record)
        if _holds_reviews(_last_key(path), items)
    }
    outer = _outer_paths(found)
    return {path: items for path, items in found.items() if path not in outer}


def _keys(items: list[Any]) -> frozenset[str]:
    return frozenset(items[0] if type(items[0]) is dict else ())


def _ambiguous(name: str, paths: list[str], own_key: str | None = None) -> RevsentError:
    lists = f"the list{'s' if len(paths) > 1 else ''} {listed(paths)}"
    if own_key:
        return RevsentError(
            f"{name}: the reviews could be {quoted(own_key)}, or the items of {lists}. "
            f"Pass {option('text_column', own_key)} or {option('sheet', paths[0])}."
        )
    return RevsentError(
        f"{name}: the reviews could be in any of {lists}. Choose with {option('sheet')}."
    )


def _own_text(records: list[Object]) -> str | None:
    """The key of the records' own reviews. The `"message": "OK"` of an API is not one."""
    messages = {str(record.get("message")) for record in records}
    is_status = len(messages) == 1 and len(messages.pop().split()) < 4
    keys = (_text_key(r | {"message": None} if is_status else r) for r in records)
    return next(filter(None, keys), None)


def _rivals(lists: Lists, records: list[Object]) -> list[str]:
    """Reviews have lists too: of tags, of their own phrases, or of comments on a rating."""
    if any(map(_is_rated, records)):
        return [path for path in lists if "review" in words_of(_last_key(path))]

    own = "\n".join(value for record in records for value in record.values() if type(value) is str)

    def holds_prose(items: list[Any]) -> bool:
        texts = (item.get(_text_key(item)) for item in items if type(item) is dict)
        return any(len(str(text).split()) > 2 and str(text) not in own for text in texts)

    return [path for path in lists if is_text_name(_last_key(path)) or holds_prose(lists[path])]


def _asked_lists(name: str, every: Lists, wanted: str) -> list[str]:
    chosen = [path for path in every if tidy(wanted) in (tidy(path), tidy(_last_key(path)))]
    if not chosen:
        raise RevsentError(
            f"{name}: there is no list {quoted(wanted)}. Its lists are: {listed(every) or 'none'}."
        )
    return chosen


def _prose_lists(every: Lists, named: Lists, is_document: bool) -> Lists:
    """Lists that only their content marks. Strings in a row, or a lone one, are not reviews."""
    passed = {*named, *_outer_paths(named)}
    found = {}
    for path, items in every.items():
        are_rows = _is_table(items) or (is_document and len(items) > 1)
        is_new = path not in passed and not is_reply_name(_last_key(path))
        if are_rows and is_new and any(map(_prose_key, items[:20])):
            found[path] = items
    return found


def choose_lists(name: str, records: list[Object], is_document: bool, how: Reading) -> list[str]:
    """The paths of the lists whose items are the rows. None, if the records are the rows."""
    every = {path: items for record in records for path, _, items in lists_in(record)}
    if how.sheet:
        return _asked_lists(name, every, how.sheet)
    own_key = _own_text(records)
    own_strings = {key for record in records for key in record if type(record[key]) is str}
    if any(tidy(key) in map(tidy, how.text_columns) for key in (*own_strings, own_key or "")):
        return []

    lists = review_lists(records)
    if is_document and not own_key:
        tables = {path: items for path, items in every.items() if _is_table(items)}
        lists = (lists | _prose_lists(every, lists, is_document)) or tables
    elif own_key and not is_document:
        lists = {path: lists[path] for path in _rivals(lists, records)}
    elif not own_key and not lists:
        lists = _prose_lists(every, lists, is_document)
        own_key = next(filter(None, map(_prose_key, records)), None)

    are_unlike = len(set(map(_keys, lists.values()))) > 1  # lists that are alike are one table
    if lists and (own_key or are_unlike):
        raise _ambiguous(name, list(lists), own_key)
    return list(lists)


def items_of(record: Object, paths: list[str], is_document: bool) -> Iterator[Any]:
    """The rows in a record. If they come from several lists, `parent` says whose each one is."""
    lists = [each for each in lists_in(record) if each[0] in paths]
    for path, holder, items in lists:
        fields = (record | holder).items()
        parent = {key: value for key, value in fields if not isinstance(value, dict | list)}
        if len(paths) > 1:
            parent["list"] = path
        needs_parent = parent and (len(lists) > 1 or not is_document)
        for item in items:
            row = {"text": item} if type(item) is str else item
            if needs_parent and type(row) is dict:
                row.setdefault("parent", parent)
            yield row
