/* The views that a request makes without a views file: one, a sphere of them, or frames. */
#pragma once

#include "kit/studio/request.h"
#include "kit/studio/views.h"

/* The request's own shot, look and files. */
dataset_view request_view(const request *request);

/* The frames of a clip need the contents. Other views take null. */
bool patterns_need_contents(const request *request);
ochre_result patterns_make(const ochre_hooks *hooks, const request *request, const ochre_contents *contents,
                           view_list *out);
