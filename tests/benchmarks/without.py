"""The site with plain code in place of the shortcut that WITHOUT names."""

import os

import numpy as np

from memory_site.wsgi import application  # isort: split

from memory_site.lib.api import serializers
from memory_site.lib.search import corpus
from projects.api import authentication
from projects.models import Key
from projects.search import query
from reviews import changes
from reviews.actions import claim

__all__ = ["application"]
ROWS_IN_CACHE = 512  # numpy is fastest when it widens a block at a time


def select_key(tables, clauses, values):
    keys = Key.objects.select_related("project", "member__user").filter(digest=values[0])
    return [[key, key.project, key.member, key.member and key.member.user] for key in keys]


class Numpy:
    @staticmethod
    def cdist(vector, matrix, metric, out_dtype):
        vector, blocks = vector[0].astype(out_dtype), range(0, len(matrix), ROWS_IN_CACHE)
        return [np.concatenate([matrix[at : at + ROWS_IN_CACHE].astype(out_dtype) @ vector for at in blocks])]


class NeverFound(dict):
    def __contains__(self, key):
        return False


match os.environ["WITHOUT"]:
    case "raw_select":
        authentication.raw_select = select_key
        changes.first_with_latest = claim.first_with_latest = lambda rows: rows.select_related("latest__run").first()
        query.raw_in_bulk = lambda model, ids: model.objects.defer("vector").in_bulk(ids)
    case "numkong":
        corpus.numkong = Numpy
    case "cached_serializer":
        serializers._instances = NeverFound()
