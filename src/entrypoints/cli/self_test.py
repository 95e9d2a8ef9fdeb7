"""`doctor --self-test`: each kind of source and a range, in a scene that stays off program."""
