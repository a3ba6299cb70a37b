import pickle

from clipdown import BlockedError, ClipdownError


def test_an_error_crosses_processes_whole():
    error = BlockedError("No.", http_status=403, url=None)
    for copy in pickle.loads(pickle.dumps(error)), ClipdownError.from_dict(error.to_dict()):
        assert type(copy) is BlockedError
        assert copy.to_dict() == {"code": "blocked", "message": "No.", "http_status": 403}
