from backends.dsp.ops import add


def test_add():
    assert add(1, 2) == 3
