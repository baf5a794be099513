import BlueZ
import Presence
import Systemd

/// The end that dialled. It owns the link, and takes turns between writing and reading.
final class OutboundEnd: ChannelEnd {
    private static let characteristic = Scheme.channelCharacteristic

    private let link: SocketLink
    private var isBusy = true
    /// At first too, since a ring from before the subscription is lost.
    private var isRung = true
    private var hasJustRead = true

    init(for client: String, over link: SocketLink, on loop: EventLoop) {
        self.link = link
        super.init(for: client, frameSize: link.largestWrite, on: loop)
        link.onLoss = { [weak self] in self?.end() }
        link.onNotification = { [weak self] in
            self?.isRung = true
            self?.wake()
        }
    }

    /// `done` is not called if the link is lost first.
    func open(topic: String, done: @escaping (_ isAccepted: Bool) -> Void) {
        func step(_ next: @escaping (OutboundEnd) -> Void) -> Link.Completion {
            completion(ifRefused: { _ in done(false) }, then: { end, _ in next(end) })
        }
        let opening = ChannelPipe.Opening(topic: topic, frameSize: link.largestWrite).frame
        let finish = step {
            done(true)
            $0.resume()
        }
        let subscribe = step { $0.link.subscribe(to: Self.characteristic, completion: finish) }
        expectProgress(true)
        link.read(
            Self.characteristic,
            completion: step { $0.link.write(opening, to: Self.characteristic, completion: subscribe) })
    }

    override func wake() {
        guard !isBusy else { return }
        isBusy = isRung || hasFrames
        expectProgress(isBusy)
        if !isRung || hasJustRead, let frame = nextFrame() {
            hasJustRead = false
            link.write(
                frame, to: Self.characteristic,
                completion: completion { end, _ in
                    end.delivered(frame)
                    end.resume()
                })
        } else if exchange(&isRung, with: false) {
            hasJustRead = true
            link.read(
                Self.characteristic,
                completion: completion { end, frame in
                    end.isRung = end.isRung || ChannelPipe.promisesMore(frame)
                    end.receive(frame)
                    end.resume()
                })
        }
    }

    private func resume() {
        isBusy = false
        wake()
    }

    private func completion(
        ifRefused refusal: @escaping (OutboundEnd) -> Void = { $0.end() },
        then next: @escaping (OutboundEnd, [UInt8]) -> Void
    ) -> Link.Completion {
        { [weak self] result in
            guard let self else { return }
            switch result {
            case .success(let value): next(self, value)
            case .failure(.refused): refusal(self)
            case .failure(.lost): end()
            }
        }
    }
}
