import Presence

/// One peer's packets, as `nighctl record` writes them.
public struct Trace: Sendable {
    public init(contentsOf path: String) throws(TraceError) {
        throw TraceError(file: path, line: nil, cause: "traces cannot be read yet")
    }

    public func replay(edges: RangeEdges, each: (Report) -> Void) {}
}
