"""Django's SQLite backend, with the limit on parameters that SQLite has had since 3.32."""

from django.db.backends.sqlite3 import base, features, operations

from memory_site.lib.backends.lengths import CheckedOperations


class DatabaseFeatures(features.DatabaseFeatures):
    max_query_params = 32_766  # Django's 999 would split a `bulk_create` into statements of 30 rows


class DatabaseOperations(CheckedOperations, operations.DatabaseOperations):
    pass


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations
    features_class = DatabaseFeatures
