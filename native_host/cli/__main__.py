import sys

from clipdown.native_host.cli.main import main

sys.exit(main())
