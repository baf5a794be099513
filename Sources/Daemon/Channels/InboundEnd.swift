import Presence
import Systemd

/// The end that was dialled. It cannot write, so it rings, and the dialler reads what waits.
final class InboundEnd: ChannelEnd {
    let address: Address

    private let ring: () -> Void
    private var isReadExpected = false

    init(for client: String, from address: Address, frameSize: Int, on loop: EventLoop, ring: @escaping () -> Void) {
        (self.address, self.ring) = (address, ring)
        super.init(for: client, frameSize: frameSize, on: loop)
    }

    override func wake() {
        guard !exchange(&isReadExpected, with: true) else { return }
        expectProgress(true)
        ring()
    }

    func read() -> [UInt8] {
        let frame = nextFrame() ?? []
        isReadExpected = hasFrames
        expectProgress(hasFrames)
        delivered(frame)
        return frame
    }
}
