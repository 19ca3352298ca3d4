from afterwit.project.twins import blocking


def test_a_blocking_call_does_not_turn_its_result_into_text():
    shown = []

    class Large:
        def __repr__(self):
            shown.append(self)
            return "Large()"

    async def work():
        return Large()

    assert isinstance(blocking(work)(), Large)
    assert not shown
