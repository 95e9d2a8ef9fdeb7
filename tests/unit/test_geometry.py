import pytest
from hypothesis import given
from hypothesis import strategies as st

from scenewright.domain.color import pack, unpack
from scenewright.domain.geometry import (
    Bounds,
    Rect,
    Size,
    Transform,
    clipping_crop,
    cropped,
    drawn_box,
    into_group,
    out_of_group,
)
from scenewright.domain.scenes.model import Item, Ref
from scenewright.domain.scenes.ordering import arranged

sides = st.integers(1, 4000)
sizes = st.builds(Size, sides, sides)


@given(sizes, sizes, st.sampled_from([Bounds.CONTAIN, Bounds.COVER, Bounds.STRETCH]))
def test_nothing_leaves_its_box(source, box, bounds):
    transform = Transform(x=10, y=20, bounds=bounds, box=box, clip=bounds is Bounds.COVER)

    assert Rect(10, 20, *box).holds(drawn_box(transform, source), slack=0.02)


@given(sizes, sizes)
def test_a_clipping_crop_leaves_the_shape_of_the_box(source, box):
    kept = cropped(source, clipping_crop(Transform(bounds=Bounds.COVER, box=box), source))

    scale = max(box.width / source.width, box.height / source.height)
    assert not kept.empty
    assert kept == pytest.approx((box.width / scale, box.height / scale), abs=1)


@given(st.integers(-500, 500), st.integers(-170, 170), st.floats(0.1, 4))
def test_group_coordinates_convert_there_and_back(x, rotation, scale):
    group = Transform(x=100, y=50, rotation=rotation, scale_x=scale, scale_y=scale)
    child = Transform(x=x, y=7, rotation=15)

    back = into_group(out_of_group(child, group, Size(300, 200)), group, Size(300, 200))

    assert (back.x, back.y, back.rotation, back.scale_x) == pytest.approx((x, 7, 15, 1), abs=1e-6)


@given(st.permutations(range(-3, 6)), st.integers(0, 9), st.booleans())
def test_arranging_keeps_the_listed_order_and_the_order_of_the_rest(ids, count, prune):
    ref = Ref("s", "s", "scene")
    current = [Item(ref, n, ref, index=n) for n in range(6)]
    listed = [current[n] if n >= 0 else Item(ref, n, ref) for n in ids[:count]]
    others = [n for n in range(6) if n not in ids[:count]]

    order = [item.id for item in arranged(current, listed, others if prune else ())]

    assert [n for n in order if n not in others] == ids[:count]
    assert [n for n in order if n in others] == ([] if prune else others)


def test_every_opacity_survives_obs_storing_it_as_a_byte():
    assert [unpack(pack("#1A2B3C", n)) for n in range(101)] == [("#1A2B3C", n) for n in range(101)]
