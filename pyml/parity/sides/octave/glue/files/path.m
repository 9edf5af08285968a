function varargout = path(varargin)
  [varargout{1:nargout}] = pyml_change_path('path', varargin);
end
