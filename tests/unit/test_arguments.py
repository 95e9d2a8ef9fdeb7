from typing import Annotated, Any, Literal

import pytest

from scenewright.application.arguments import Faults, parse
from scenewright.application.declaration import Param, camel_case, declared


@declared
class Inner:
    level: Annotated[int, Param("", ge=0, le=9)]


@declared
class Sample:
    scene_name: Annotated[str, Param("")] = "x"
    count: Annotated[int | None, Param("", ge=1, le=10)] = None
    share: Annotated[float | None, Param("", gt=0)] = None
    on: Annotated[bool, Param("")] = True
    fit: Annotated[Literal["contain", "cover"], Param("")] = "contain"
    parts: Annotated[tuple[Inner, ...], Param("", max_items=3)] = ()
    raw: Annotated[dict[str, Any] | None, Param("")] = None


def read(**given):
    return parse(Sample, given, camel_case)


def test_arguments_are_taken_as_clients_really_send_them():
    sample = read(
        sceneName=2027,
        count="3",
        share="0.5",
        on="False",
        parts='[{"level": 2.0}]',
        raw='{"a": [1]}',
        fit=None,
    )

    assert (sample.scene_name, sample.count, sample.share, sample.on) == ("2027", 3, 0.5, False)
    assert (sample.parts[0].level, sample.raw, sample.fit) == (2, {"a": [1]}, "contain")


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"sceneNmae": "a"}, 'Unknown argument "sceneNmae". Did you mean "sceneName"?'),
        ({"count": 11}, "count: must be at most 10, got 11."),
        ({"count": 1.5}, "count: must be a whole number"),
        ({"count": True}, "count: must be a whole number"),
        ({"count": 10**400}, "count: must be a whole number, got a huge number"),
        ({"share": "nan"}, "share: must be a number"),
        ({"share": 0}, "share: must be above 0"),
        ({"on": "no"}, "on: must be true or false"),
        ({"fit": "covr"}, 'Did you mean "cover"?'),
        ({"sceneName": ""}, "must not be empty"),
        ({"sceneName": "a\0b"}, "U+0000"),
        ({"sceneName": "a" * 5000}, "at most 4096 characters"),
        ({"parts": "ab"}, "parts: must be a JSON array"),
        ({"parts": [{"level": 1}] * 4}, "must have 0 to 3 items"),
        ({"parts": [{"level": 1}, {}]}, "parts[1].level: is required."),
        ({"raw": {"a": ["\ud800"]}}, "U+D800"),
        ({"raw": {"a": float("inf")}}, "out of range"),
        ({"raw": nested(40)}, "nested"),
        ({"raw": "[" * 100_000}, "must be a JSON object"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_fault_names_its_argument(given, message):
    with pytest.raises(Faults) as caught:
        read(**given)

    assert message in str(caught.value)


def test_all_faults_arrive_together():
    with pytest.raises(Faults) as caught:
        read(count=0, on=2, colour="red")

    assert [place for place, _ in caught.value.faults] == ["", "count", "on"]
