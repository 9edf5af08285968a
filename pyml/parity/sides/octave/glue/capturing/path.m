function varargout = path(varargin)
  % Its folders are named as those of addpath are.
  [varargout{1:nargout}] = pyml_change_path('path', pyml_files('addpath', varargin).arguments);
  pyml_driver_path('arrange');
end
