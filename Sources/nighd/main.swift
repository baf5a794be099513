import Daemon
import Linux

ThisProcess.exit(Daemon.main(Array(CommandLine.arguments.dropFirst())))
