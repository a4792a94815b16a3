"""Fails unless AWS's own signer, at the same second, gives the token in the argument.

Arguments: the token, and the key id, secret and session token to sign with.
"""

import base64
import sys
from datetime import UTC, datetime
from unittest.mock import patch
from urllib.parse import parse_qsl, urlsplit

from aws_msk_iam_sasl_signer import MSKAuthTokenProvider
from botocore.credentials import CredentialProvider, Credentials


class GivenKeys(CredentialProvider):
    def load(self):
        return Credentials(sys.argv[2], sys.argv[3], sys.argv[4] or None)


def parts_of(token):
    url = urlsplit(base64.urlsafe_b64decode(token + "==").decode())
    parameters = dict(parse_qsl(url.query))
    del parameters["User-Agent"]
    return url.scheme, url.netloc, url.path, parameters


ours = parts_of(sys.argv[1])
signed_at = datetime.strptime(ours[3]["X-Amz-Date"], "%Y%m%dT%H%M%SZ").replace(tzinfo=UTC)
with patch("botocore.auth.get_current_datetime", return_value=signed_at):
    token, _ = MSKAuthTokenProvider.generate_auth_token_from_credentials_provider("eu-west-1", GivenKeys())
if ours != parts_of(token):
    sys.exit(f"{ours}\nis not\n{parts_of(token)}")
