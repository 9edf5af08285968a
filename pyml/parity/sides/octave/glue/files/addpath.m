function varargout = addpath(varargin)
  [varargout{1:nargout}] = pyml_change_path('addpath', pyml_files('addpath', varargin).arguments);
end
