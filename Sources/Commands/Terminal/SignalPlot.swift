/// A peer's last few seconds of signal, as a row of bars.
struct SignalPlot {
    static let width = 12

    private static let bars = Array("▁▂▃▄▅▆▇█")
    /// In dBm: from barely heard to on the same desk.
    private static let scale = -100 ... -45

    private var cells = [Character](repeating: " ", count: width)

    var text: String { String(cells) }

    /// Nil for a second in which the peer was not heard.
    mutating func add(_ rssi: Int?) {
        let bar = rssi.map { ($0 - Self.scale.lowerBound) * Self.bars.count / Self.scale.count }
        cells = cells.dropFirst() + [bar.map { Self.bars[min(max($0, 0), Self.bars.count - 1)] } ?? "·"]
    }
}
