"""`python -m ic11`."""

from ic11.cli import main

raise SystemExit(main())
