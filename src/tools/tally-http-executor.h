#pragma once

#include "tools/tally-executor.h"

/* Posts Bedrock's event to a group's URL, or to Lambda's Invoke API. The group is copied. */
#define TALLY_TYPE_HTTP_EXECUTOR (tally_http_executor_get_type ())
G_DECLARE_FINAL_TYPE (TallyHttpExecutor, tally_http_executor, TALLY, HTTP_EXECUTOR, GObject)

TallyExecutor *tally_http_executor_new (const TallyActionGroup *group);

/* Where a Lambda function is invoked. `arn` must be valid. */
char *tally_lambda_dup_url (const char *arn);
