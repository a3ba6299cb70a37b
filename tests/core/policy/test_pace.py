import asyncio

from clipdown.policy.pace import MAX_PER_HOST, Pace


async def test_requests_in_flight_are_bounded_for_each_host():
    pace, release, inside = Pace(), asyncio.Event(), []

    async def request(host):
        async with pace.turn(host, 0):
            inside.append(host)
            await release.wait()

    tasks = [asyncio.create_task(request(host)) for host in "a" * 20 + "b"]
    await asyncio.sleep(0)
    assert (inside.count("a"), inside.count("b")) == (MAX_PER_HOST, 1)
    release.set()
    await asyncio.gather(*tasks)
    assert len(inside) == 21


async def test_a_delay_spaces_the_starts():
    pace, clock = Pace(), asyncio.get_running_loop().time
    start = clock()
    for _ in range(3):
        async with pace.turn("a", 0.05):
            pass
    assert clock() - start >= 0.099
