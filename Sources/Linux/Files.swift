import Glibc

/// Small whole files.
public enum Files {
    /// Nothing that we read is this large; past it, the path names something else, such as a device.
    static let sizeLimit = 8 << 20

    public static func read(_ path: String) throws(SystemError) -> String {
        let file = try check(open(path, O_RDONLY | O_CLOEXEC), "read \(path)")
        defer { close(file) }
        var bytes: [UInt8] = []
        var chunk = [UInt8](repeating: 0, count: 4096)
        while case let count = try check(Glibc.read(file, &chunk, chunk.count), "read \(path)"), count > 0 {
            bytes += chunk[..<count]
            guard bytes.count <= sizeLimit else { throw SystemError("read \(path)", code: EFBIG) }
        }
        return String(decoding: bytes, as: UTF8.self)
    }

    public static func readIfPresent(_ path: String) throws(SystemError) -> String? {
        do { return try read(path) } catch {
            guard error.isMissingFile else { throw error }
            return nil
        }
    }

    /// A password or a token: the file's first line.
    public static func readSecret(_ path: String) throws(SystemError) -> String {
        String(try read(path).trimmingPrefix { $0 == "\u{FEFF}" }.prefix { !$0.isNewline })
    }

    /// Changes whenever the file does. Nil if it is missing.
    public static func stamp(of path: String) -> [Int]? {
        var status = stat()
        return stat(path, &status) == 0
            ? [Int(status.st_ino), status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec] : nil
    }

    /// After a crash, a power cut or a full disk, the file holds either all of the old text or all of the new.
    public static func replace(_ path: String, with text: String, mode: mode_t = 0o600) throws(SystemError) {
        // A symbolic link stays one.
        let path = resolve(path)
        let draft = path + ".new"
        unlink(draft)
        let file = try check(open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode), "write \(path)")
        defer {
            close(file)
            unlink(draft)
        }
        try check(fchmod(file, mode), "write \(path)")
        try writeAll(text, to: file, named: path)
        try check(fsync(file), "write \(path)")
        try check(rename(draft, path), "write \(path)")
        let folder = try check(open(directory(of: path), O_RDONLY | O_DIRECTORY | O_CLOEXEC), "write \(path)")
        defer { close(folder) }
        try check(fsync(folder), "write \(path)")
    }

    public static func append(_ text: String, to path: String) throws(SystemError) {
        let file = try check(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), "write \(path)")
        defer { close(file) }
        try writeAll(text, to: file, named: path)
    }

    /// The paths in a folder, sorted; none if it is missing.
    public static func entries(of folder: String) throws(SystemError) -> [String] {
        guard let listing = opendir(folder) else {
            guard errno == ENOENT || errno == ENOTDIR else { throw SystemError("list \(folder)") }
            return []
        }
        defer { closedir(listing) }
        var names: [String] = []
        while let entry = readdir(listing) {
            names.append(
                String(cString: UnsafeRawPointer(entry.pointer(to: \.d_name)!).assumingMemoryBound(to: CChar.self)))
        }
        return names.filter { !$0.hasPrefix(".") }.sorted().map { "\(folder)/\($0)" }
    }

    /// Its `.conf` files, in the order in which they apply.
    public static func dropIns(in folder: String) throws(SystemError) -> [String] {
        try entries(of: folder).filter { $0.hasSuffix(".conf") }
    }

    /// With the folders above it, if need be.
    public static func makeDirectory(_ path: String, mode: mode_t = 0o700) throws(SystemError) {
        for end in path.indices.dropFirst().filter({ path[$0] == "/" }) + [path.endIndex] {
            guard mkdir(String(path[..<end]), mode) == 0 || errno == EEXIST else {
                throw SystemError("create \(path)")
            }
        }
    }

    public static func remove(_ path: String) throws(SystemError) { try check(unlink(path), "remove \(path)") }

    public static func isWritable(_ path: String) -> Bool {
        access(path, W_OK) == 0 && access(directory(of: resolve(path)), W_OK) == 0
    }

    public static func isProgram(_ path: String) -> Bool {
        var status = stat()
        return stat(path, &status) == 0 && status.st_mode & S_IFMT == S_IFREG && access(path, X_OK) == 0
    }

    public static func permissions(of path: String) throws(SystemError) -> mode_t {
        var status = stat()
        try check(stat(path, &status), "read \(path)")
        return status.st_mode & 0o7777
    }

    /// Without symbolic links, if it exists.
    public static func resolve(_ path: String) -> String {
        let target = realpath(path, nil)
        defer { free(target) }
        return target.map { String(cString: $0) } ?? path
    }

    /// With its closing slash.
    public static func directory(of path: String) -> String {
        path.lastIndex(of: "/").map { String(path[...$0]) } ?? "./"
    }

    static func writeAll(_ text: String, to file: Int32, named name: String) throws(SystemError) {
        var rest = Array(text.utf8)[...]
        while !rest.isEmpty {
            rest = rest.dropFirst(
                try check(rest.withUnsafeBytes { write(file, $0.baseAddress, $0.count) }, "write \(name)"))
        }
    }
}
