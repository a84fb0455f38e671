"""The wallet: a double-entry ledger, and the rules of money."""
