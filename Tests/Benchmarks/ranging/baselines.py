"""Other projects' filters, written from each one's behaviour at its default settings.

Only AltBeacon has zones; the others get zone_of(their distance).
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator, Sequence
from statistics import fmean

from contract import GONE, ZONES, Packet, Ranger, Report, ranged
from recordings import by_second


def log_distance(rssi: float, at_1m: float, exponent: float) -> float:
    return math.pow(10, (at_1m - rssi) / (10 * exponent))


def power_curve(rssi: float, scale: float, power: float, offset: float) -> float:
    ratio = rssi / -59
    return ratio**10 if ratio < 1 else scale * math.pow(ratio, power) + offset


def android_curve(rssi: float) -> float:
    return power_curve(rssi, 0.42093, 6.9476, 0.54992)  # the default (Nexus 5) model


def altbeacon(packets: Sequence[Packet]) -> Iterator[Report]:
    """Last ten readings plus -205 per silent second, always divided by ten.

    It reports no distance, so it is lent a free-space curve. Its zones are its own.
    """
    window: deque[int] = deque(maxlen=10)
    silent = 0
    for _, fresh in by_second(packets):
        window.extend(p[1] for p in fresh if p is not packets[0])  # it discards the first
        silent = 0 if fresh else silent + 1
        total = 0.0
        for count, rssi in enumerate(window):
            if rssi <= -25:
                total += rssi
            else:  # "impossibly strong": replaced by the mean so far
                total += total / count if count and total / count <= -25 else -55
        level = (total - 205 * silent) / 10
        if -200 <= level < 0:
            yield log_distance(level, -59, 2), ZONES[(level < -72) + (level < -90)]
        else:
            yield GONE


def android_average(packets: Sequence[Packet]) -> Iterator[Report]:
    """Mean of 20 s less a tenth (plus one) at each end; region exit after 10 s."""
    window: deque[Packet] = deque()
    report = GONE
    for now, fresh in by_second(packets):
        window.extend(fresh)
        while window and now - window[0][0] >= 20:
            window.popleft()
        if fresh:
            values = sorted([p[1] for p in window])
            trim = len(values) // 10 + 1 if len(values) > 2 else 0
            report = ranged(android_curve(fmean(values[trim : len(values) - trim])))
        yield report if window and now - window[-1][0] <= 10 else GONE


def android_arma(packets: Sequence[Packet]) -> Iterator[Report]:
    """Moves a tenth of the way per packet. Its state is an integer, so it truncates upwards."""
    level, heard = packets[0][1], 0.0
    for now, fresh in by_second(packets):
        for heard, rssi, _ in fresh:  # noqa: B007
            level = int(level - 0.1 * (level - rssi))
        yield ranged(android_curve(level)) if now - heard <= 10 else GONE


def tukey_mean(values: list[int]) -> float:
    """Mean of the values within 1.5 interquartile ranges of the quartiles."""
    values = sorted(values)

    def quartile(share: float) -> float:
        index, part = divmod(share * (len(values) - 1), 1)
        low, high = values[int(index)], values[min(int(index) + 1, len(values) - 1)]
        return low + (high - low) * part

    q1, q3 = quartile(0.25), quartile(0.75)
    low, high = q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1)
    return fmean([v for v in values if low <= v <= high])


def espresense(packets: Sequence[Packet]) -> Iterator[Report]:
    """Tukey mean of 15 s in a buffer resized every 10 s; forgets a device after 150 s."""
    window: deque[Packet] = deque(maxlen=20)
    resized, at_1m, report = 0.0, -71, GONE
    for now, fresh in by_second(packets):
        for packet in fresh:
            t, _, tx = packet
            at_1m = at_1m if tx is None else -65 + tx
            window.append(packet)
            while t - window[0][0] > 15:
                window.popleft()
            if t - resized > 10 and t > window[0][0]:
                resized, size = t, window.maxlen or 0
                ideal = min(max(int(math.ceil(15 * len(window) / (t - window[0][0])) * 1.5), 10), 200)
                if abs(ideal - size) > size // 4:
                    window = deque(window, maxlen=ideal)
        if fresh:
            report = ranged(log_distance(tukey_mean([p[1] for p in window]), at_1m, 2.7))
        yield report if now - window[-1][0] <= 150 else GONE


def bermuda(packets: Sequence[Packet]) -> Iterator[Report]:
    """Newest packet per cycle; drops retreats over 3 m/s; mean of 20 running minima."""
    readings: deque[tuple[float, float]] = deque(maxlen=11)  # time, metres; newest first
    cycles: deque[float] = deque(maxlen=20)
    for now, fresh in by_second(packets):
        if fresh:
            readings.appendleft((fresh[-1][0], log_distance(fresh[-1][1], -55, 3)))
        heard, raw = readings[0]
        if now - heard > 30:
            cycles.clear()
            yield GONE
            continue
        speeds = [(raw - metres) / (heard - t) for t, metres in readings if t < heard]
        too_fast = bool(cycles and speeds) and speeds[0] >= 0 and max(speeds) > 3
        cycles.appendleft(cycles[0] if too_fast else raw)
        lowest, total = raw, 0.0
        for metres in cycles:
            if metres < lowest:
                lowest = metres
            total += lowest
        yield ranged(total / len(cycles))


def room_assistant(packets: Sequence[Packet]) -> Iterator[Report]:
    """Scalar Kalman filter per packet (process noise 0.008, measurement 4); 60 s timeout."""
    level, variance, heard = float(packets[0][1]), math.inf, 0.0
    for now, fresh in by_second(packets):
        for heard, rssi, _ in fresh:  # noqa: B007
            gain = 1 / (1 + 4 / (variance + 0.008))
            level, variance = level + gain * (rssi - level), 4 * gain
        metres = round(power_curve(level, 0.89976, 7.7095, 0.111), 1)
        yield ranged(metres) if now - heard <= 60 else GONE


def constant(metres: float) -> Ranger:
    return lambda packets: [ranged(metres)] * int(packets[-1][0])


BASELINES: dict[str, Ranger] = {
    "altbeacon": altbeacon,
    "android-average": android_average,
    "android-arma": android_arma,
    "espresense": espresense,
    "bermuda": bermuda,
    "room-assistant": room_assistant,
}
