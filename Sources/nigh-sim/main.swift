import Linux
import Simulator

ThisProcess.exit(Simulator.main(Array(CommandLine.arguments.dropFirst())))
