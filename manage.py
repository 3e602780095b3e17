#!/usr/bin/env python
from memory_site.cli import main

if __name__ == "__main__":
    main()
