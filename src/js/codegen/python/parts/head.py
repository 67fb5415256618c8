"""A Sherwood model. predict(frame) scores a pandas frame of its raw columns with XGBoost."""

import datetime
import json
import numbers
import re
import unicodedata
import warnings

import numpy as np
import pandas as pd
import xgboost
