"""How Django itself writes a time, as it does in the admin."""

DATETIME_FORMAT = "Y-m-d H:i:s T"
