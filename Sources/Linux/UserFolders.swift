/// Where a user's Nigh programs keep their files.
public enum UserFolders {
    public static var configuration: String { folder("XDG_CONFIG_HOME", "/.config") }
    public static var state: String { folder("XDG_STATE_HOME", "/.local/state") }

    private static func folder(_ variable: String, _ standard: String) -> String {
        (ThisProcess.environment(variable) ?? (ThisProcess.environment("HOME") ?? "") + standard) + "/nigh"
    }
}
